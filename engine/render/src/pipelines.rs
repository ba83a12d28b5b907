//! The render pipelines, all from the one shader.

use wgpu::{CompareFunction, TextureFormat, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use crate::Gpu;
use crate::mesh::Vertex;
use crate::post::HDR;
use crate::scene::{Instance, Sprite};

pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

const MODELS: [Option<VertexBufferLayout>; 2] = [
    Some(VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32x4],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32],
    }),
];
const SPRITES: [Option<VertexBufferLayout>; 1] = [Some(VertexBufferLayout {
    array_stride: size_of::<Sprite>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32x4],
})];

pub(crate) struct Pipelines {
    pub(crate) frame_layout: wgpu::BindGroupLayout,
    pub(crate) shadow_layout: wgpu::BindGroupLayout,
    pub(crate) shadow: wgpu::RenderPipeline,
    pub(crate) road: wgpu::RenderPipeline,
    pub(crate) floor: wgpu::RenderPipeline,
    pub(crate) solid: wgpu::RenderPipeline,
    pub(crate) backdrop: wgpu::RenderPipeline,
    pub(crate) glass: wgpu::RenderPipeline,
    pub(crate) sprite: wgpu::RenderPipeline,
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu, format: TextureFormat, samples: u32) -> Self {
        let (device, module) = (&gpu.device, gpu.shader(include_str!("scene.wgsl")));
        let constants = &[("HDR", f64::from(format == HDR))];
        let options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let uniform = wgpu::BufferBindingType::Uniform;
        let frame_layout =
            gpu.layout(&[wgpu::BindingType::Buffer { ty: uniform, has_dynamic_offset: false, min_binding_size: None }]);
        let shadow_layout = gpu.layout(&[
            wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Depth,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        ]);

        // Without a fragment stage it is the shadow pass, whose depth runs the usual way.
        let pipeline = |vertex: &str, buffers: &[Option<VertexBufferLayout>], fragment: Option<&str>, clear: bool| {
            let groups = [Some(&frame_layout), Some(&shadow_layout)];
            let bind_group_layouts = &groups[..if fragment.is_some() { 2 } else { 1 }];
            let layout = device
                .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
            let blend = clear.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let targets = [Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })];
            let strip = vertex == "sprite_vertex";
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: fragment,
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: options(),
                    buffers,
                },
                fragment: fragment.map(|entry| wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(entry),
                    compilation_options: options(),
                    targets: &targets,
                }),
                primitive: wgpu::PrimitiveState {
                    topology: if strip {
                        wgpu::PrimitiveTopology::TriangleStrip
                    } else {
                        wgpu::PrimitiveTopology::TriangleList
                    },
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(!clear),
                    depth_compare: Some(if fragment.is_some() {
                        CompareFunction::GreaterEqual
                    } else {
                        CompareFunction::Less
                    }),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: if fragment.is_some() { samples } else { 1 },
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            shadow: pipeline("shadow_vertex", &MODELS, None, false),
            road: pipeline("model_vertex", &MODELS, Some("road"), false),
            floor: pipeline("model_vertex", &MODELS, Some("arena"), false),
            solid: pipeline("model_vertex", &MODELS, Some("solid"), false),
            backdrop: pipeline("backdrop_vertex", &[], Some("backdrop"), false),
            glass: pipeline("model_vertex", &MODELS, Some("glass"), true),
            sprite: pipeline("sprite_vertex", &SPRITES, Some("sprite"), true),
            frame_layout,
            shadow_layout,
        }
    }
}
