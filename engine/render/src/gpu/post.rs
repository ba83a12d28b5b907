//! From the scene's light to the screen: bloom through a chain of ever smaller textures, then tone mapping.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, TextureFormat, TextureView};

use super::device::Gpu;

pub(crate) const HDR: TextureFormat = TextureFormat::Rgba16Float;
const LEVELS: u32 = 5;

pub(crate) struct Post {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    bright: wgpu::RenderPipeline,
    shrink: wgpu::RenderPipeline,
    grow: wgpu::RenderPipeline,
    finish: wgpu::RenderPipeline,
}

/// The scene at full size, then each level at half the size of the last.
pub(crate) struct Chain(Vec<(TextureView, wgpu::BindGroup)>);

impl Chain {
    pub(crate) fn scene(&self) -> &TextureView {
        &self.0[0].0
    }
}

impl Post {
    pub(crate) fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let device = &gpu.device;
        let module = gpu.shader(include_str!("../shaders/post.wgsl"));
        let layout = gpu.layout(&[
            wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: true },
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        ]);
        let pipeline = |entry: &str, format, blend, inputs: usize| {
            let bind_group_layouts = &vec![Some(&layout); inputs];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry),
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts,
                    ..Default::default()
                })),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some("cover"),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        let add = BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::One,
            operation: BlendOperation::Add,
        };
        let linear = wgpu::FilterMode::Linear;
        Self {
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
            bright: pipeline("bright", HDR, None, 1),
            shrink: pipeline("blur", HDR, None, 1),
            grow: pipeline("blur", HDR, Some(wgpu::BlendState { color: add, alpha: add }), 1),
            finish: pipeline("finish", format, None, 2),
            layout,
        }
    }

    pub(crate) fn chain(&self, gpu: &Gpu, size: [u32; 2]) -> Chain {
        let level = |level: u32| {
            let texture =
                gpu.texture(size.map(|side| (side >> level).max(1)), HDR, 1, wgpu::TextureUsages::TEXTURE_BINDING);
            let view = texture.create_view(&Default::default());
            let group = gpu.group(
                &self.layout,
                [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&self.sampler)],
            );
            (view, group)
        };
        Chain((0..=LEVELS).map(level).collect())
    }

    pub(crate) fn run(&self, encoder: &mut wgpu::CommandEncoder, Chain(chain): &Chain, target: &TextureView) {
        let mut pass = |pipeline, inputs: &[usize], view| {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let color_attachments =
                &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
            let mut pass =
                encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
            pass.set_pipeline(pipeline);
            (0..).zip(inputs).for_each(|(slot, input)| pass.set_bind_group(slot, &chain[*input].1, &[]));
            pass.draw(0..3, 0..1);
        };
        (1..chain.len())
            .for_each(|to| pass(if to == 1 { &self.bright } else { &self.shrink }, &[to - 1], &chain[to].0));
        (1..chain.len() - 1).rev().for_each(|to| pass(&self.grow, &[to + 1], &chain[to].0));
        pass(&self.finish, &[0, 1], target);
    }
}
