//! Pictures and tables of numbers on the adapter.

use glam::Vec4;
use wgpu::{AddressMode, FilterMode, TextureFormat, TextureView};

use super::device::Gpu;

/// In texels. The shader knows it too.
const TABLE_WIDTH: usize = 2048;
/// The most that a table can hold on any adapter.
pub(crate) const TABLE_LIMIT: usize = TABLE_WIDTH * 2048;

pub(crate) fn picture_binding(filterable: bool) -> wgpu::BindingType {
    let sample_type = wgpu::TextureSampleType::Float { filterable };
    wgpu::BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

pub(crate) const SAMPLER: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

impl Gpu {
    /// With its mipmaps. What is too large for the adapter starts from one of those.
    pub(crate) fn picture(&self, size: [usize; 2], rgba: &[u8]) -> TextureView {
        let mut levels = vec![(size, std::borrow::Cow::Borrowed(rgba))];
        while let Some((size, rgba)) = levels.last().filter(|(size, _)| *size != [1, 1]) {
            let (size, rgba) = halved(*size, rgba);
            levels.push((size, rgba.into()));
        }
        levels.retain(|(size, _)| size[0].max(size[1]) <= self.device.limits().max_texture_dimension_2d as usize);
        let texture = self.sampled(levels[0].0, TextureFormat::Rgba8Unorm, levels.len());
        (0..).zip(&levels).for_each(|(level, (size, rgba))| self.write(&texture, level, *size, rgba));
        texture.create_view(&Default::default())
    }

    /// Room for this many texels, or more.
    pub(crate) fn table(&self, texels: usize) -> wgpu::Texture {
        self.sampled(
            [TABLE_WIDTH, texels.div_ceil(TABLE_WIDTH).max(1).next_power_of_two()],
            TextureFormat::Rgba32Float,
            1,
        )
    }

    pub(crate) fn fill_table(&self, table: &wgpu::Texture, texels: &[Vec4]) {
        let mut whole = texels.to_vec();
        whole.resize(texels.len().max(1).next_multiple_of(TABLE_WIDTH), Vec4::ZERO);
        self.write(table, 0, [TABLE_WIDTH, whole.len() / TABLE_WIDTH], bytemuck::cast_slice(&whole));
    }

    /// A software adapter is spared the filters that cost it most.
    pub(crate) fn sampler(&self, [u, v]: [AddressMode; 2], is_sharp: bool, is_quick: bool) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: u,
            address_mode_v: v,
            mag_filter: if is_sharp { FilterMode::Nearest } else { FilterMode::Linear },
            min_filter: FilterMode::Linear,
            mipmap_filter: if is_quick { wgpu::MipmapFilterMode::Nearest } else { wgpu::MipmapFilterMode::Linear },
            anisotropy_clamp: if is_sharp || is_quick || self.is_software() { 1 } else { 16 },
            ..Default::default()
        })
    }

    fn sampled(&self, size: [usize; 2], format: TextureFormat, levels: usize) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count: levels as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        })
    }

    fn write(&self, texture: &wgpu::Texture, mip_level: u32, size: [usize; 2], bytes: &[u8]) {
        let bytes_per_row = Some((bytes.len() / size[1]) as u32);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            bytes,
            layout,
            extent(size),
        );
    }
}

fn extent([width, height]: [usize; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 }
}

fn halved([width, height]: [usize; 2], rgba: &[u8]) -> ([usize; 2], Vec<u8>) {
    let size = [width, height].map(|side| (side / 2).max(1));
    let mut half = Vec::with_capacity(size[0] * size[1] * 4);
    for y in 0..size[1] {
        let [upper, lower] = [y * 2, (y * 2 + 1).min(height - 1)].map(|y| &rgba[y * width * 4..][..width * 4]);
        for x in 0..size[0] {
            let [left, right] = [x * 2, (x * 2 + 1).min(width - 1)].map(|x| x * 4);
            let sum = |at: usize| u16::from(upper[at]) + u16::from(lower[at]);
            half.extend([0, 1, 2, 3].map(|channel| ((sum(left + channel) + sum(right + channel) + 2) / 4) as u8));
        }
    }
    (size, half)
}
